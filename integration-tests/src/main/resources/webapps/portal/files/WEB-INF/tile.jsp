tile
