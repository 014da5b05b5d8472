"""The benchmark. A table is a function that yields its heading and then its rows."""
