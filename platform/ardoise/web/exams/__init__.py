"""Exam pages."""
