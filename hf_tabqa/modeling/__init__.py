"""The model, its processor, its losses and its decoding."""
