"""The network driver: runs rooms in real time behind one TCP port."""
