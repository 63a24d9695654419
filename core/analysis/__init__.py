"""What examiners and researchers ask of writing, beyond naming one sample's writer."""
