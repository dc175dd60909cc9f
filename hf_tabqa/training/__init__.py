"""The trainer, its arguments and the recipes that drive it."""
