"""Brings back cards and missed questions when they are about to be forgotten. No mark."""
