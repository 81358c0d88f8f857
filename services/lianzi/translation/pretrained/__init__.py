"""Stage I's pretrained engine: Marian (opus-mt) models on ONNX Runtime."""
