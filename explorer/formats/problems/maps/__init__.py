"""Maps and levels from other tools: robots, game editors, GIS and Sokoban."""
