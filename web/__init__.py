"""The web interface: the GM's pages and the players' live page."""
