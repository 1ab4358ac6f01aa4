"""Makes a trace out of what someone else's search says that it did. Start reading at assembler.py."""
