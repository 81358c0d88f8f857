"""Lianzi (炼字): check, compose and polish classical Chinese verse."""
