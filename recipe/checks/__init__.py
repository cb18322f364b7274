"""Measure a loss against what is expected of it. Nothing here sees the answers or the catalogue's claims."""
