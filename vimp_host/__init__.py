"""Write a realtime multiplayer game in one Python file."""
