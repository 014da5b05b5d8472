"""Steps from Regions to Regions."""
