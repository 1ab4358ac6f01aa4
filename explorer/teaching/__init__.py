"""Marks a student's answer, and lets a student make a search pick by pick. Both drive the real loop."""
