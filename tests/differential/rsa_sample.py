"""Arguments for `rsadecrypt`. The key is made of two Mersenne primes, so it guards nothing."""

from __future__ import annotations

from base64 import b64encode

P, Q, EXPONENT = 2**607 - 1, 2**521 - 1, 65537
SIZE = ((P * Q).bit_length() + 7) // 8


def der(tag: int, body: bytes) -> bytes:
    digits = len(body).to_bytes((len(body).bit_length() + 7) // 8, "big")
    return bytes([tag]) + (digits if len(body) < 128 else bytes([128 + len(digits)]) + digits) + body


def key() -> str:
    """In PEM form, with its line feeds escaped for a quoted string."""
    private = pow(EXPONENT, -1, (P - 1) * (Q - 1))
    numbers = [0, P * Q, EXPONENT, private, P, Q, private % (P - 1), private % (Q - 1), pow(Q, -1, P)]
    body = b"".join(der(2, number.to_bytes(number.bit_length() // 8 + 1, "big")) for number in numbers)
    return f"-----BEGIN RSA PRIVATE KEY-----\\n{b64encode(der(48, body)).decode()}\\n-----END RSA PRIVATE KEY-----"


def ciphertext(message: bytes) -> str:
    padded = b"\x00\x02" + b"\x01" * (SIZE - len(message) - 3) + b"\x00" + message
    return b64encode(pow(int.from_bytes(padded, "big"), EXPONENT, P * Q).to_bytes(SIZE, "big")).decode()
