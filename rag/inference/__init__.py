"""The model catalogue, downloads, conversion, and the models themselves."""
