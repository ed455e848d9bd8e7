"""What `transformers` makes of a few pictures and texts.

To write reference.npz again, run this file where torch, transformers and scikit-image are installed.
"""

from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

FILE = Path(__file__).with_suffix(".npz")
MODEL, REVISION = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
DESCRIPTIONS = {
    "chelsea": ["cat", "eine Katze", "猫"],
    "coffee": ["a cup of coffee", "une tasse de café", "чашка кофе"],
    "astronaut": ["Astronaut", "una astronauta", "우주 비행사"],
    "rocket": ["a rocket on its launch pad", "un razzo sulla rampa di lancio", "ロケット"],
    "camera": ["a man with a tripod", "een fotograaf met statief", "مصور"],
}
TEXTS = [text for texts in DESCRIPTIONS.values() for text in texts] + ["Job 114 🐈", "a red kayak and " * 30]


def pictures():
    return [Image.fromarray(getattr(data, name)()).convert("RGB") for name in DESCRIPTIONS]


def main():
    from transformers import AutoModel, AutoProcessor

    model, processor = (kind.from_pretrained(MODEL, revision=REVISION) for kind in (AutoModel, AutoProcessor))
    prompts = [f"this is a photo of {text.lower().strip()}." for text in TEXTS]
    options = {"padding": "max_length", "max_length": 64, "truncation": True, "return_tensors": "pt"}
    inputs = processor(images=pictures(), text=prompts, **options)
    made = model(input_ids=inputs["input_ids"], pixel_values=inputs["pixel_values"])
    np.savez(
        FILE,
        images=made.image_embeds.half().numpy(force=True),
        texts=made.text_embeds.half().numpy(force=True),
    )


if __name__ == "__main__":
    main()
