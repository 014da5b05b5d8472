"""The raw curves beside polylines, with their joins and caps, before any crossing is resolved."""
