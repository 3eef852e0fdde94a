"""The teacher's secret phrase, which decides the numbers of exams and assignments."""

import secrets

import numpy as np


def checked_seed(seed: str | None) -> str:
    """With no seed, make one that nobody can guess."""
    if seed is None:
        return secrets.token_hex(8)
    if not seed.strip():
        raise ValueError(
            "The seed is empty. Give a secret phrase, or leave out --seed."
        )
    return seed


def random_for(name: str, seed: str) -> np.random.Generator:
    """Each thing has its own stream, so adding another changes none of them."""
    return np.random.default_rng(list(f"{name} {seed}".encode()))
