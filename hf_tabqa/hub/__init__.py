"""Repositories for the Hub that open without this package."""
