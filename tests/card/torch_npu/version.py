"""The version that the package's metadata gives too."""
__version__ = "2.1.0.post12"
