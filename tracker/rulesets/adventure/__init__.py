"""The rules of *Have you ever felt Adventure?*"""
