"""A model as int8 ONNX graphs, which answer without torch or transformers."""
