"""SigLIP 2 on ONNX Runtime: photos and text in one space."""
