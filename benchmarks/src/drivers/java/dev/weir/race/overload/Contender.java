package dev.weir.race.overload;

/** What guards the shop. */
enum Contender {
  NONE("No limiter"),
  GRADIENT2("Gradient2"),
  VEGAS("Vegas"),
  SENTINEL("Sentinel"),
  WEIR("Weir");

  final String title;

  Contender(String title) {
    this.title = title;
  }
}
