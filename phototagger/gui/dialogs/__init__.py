"""Dialogs. None of them blocks: each is opened, and calls back."""
