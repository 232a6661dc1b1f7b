news
