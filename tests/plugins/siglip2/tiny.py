"""A small random model with SigLIP's architecture, and a plain NumPy version of it to compare with."""

import io

import numpy as np
from safetensors.numpy import save_file
from scipy.special import softmax
from sentencepiece import SentencePieceTrainer

WIDTH, HEADS, DEPTH, PATCH, ACROSS, LENGTH, VOCABULARY = 128, 2, 5, 4, 14, 64, 290


def write_originals(folder):
    random, tensors = np.random.default_rng(0), {}

    def add(name, *shape, spread=1.0, mean=0.0):
        tensors[name] = random.normal(mean, spread, shape).astype(np.float32)

    def linear(prefix, outputs, *inputs):
        add(f"{prefix}weight", outputs, *inputs, spread=np.prod(inputs) ** -0.5)
        add(f"{prefix}bias", outputs, spread=0.1)

    def norm(name):
        add(f"{name}.weight", WIDTH, spread=0.2, mean=1)
        add(f"{name}.bias", WIDTH, spread=0.1)

    def mlp(at):
        linear(f"{at}.mlp.fc1.", 2 * WIDTH, WIDTH)
        linear(f"{at}.mlp.fc2.", WIDTH, 2 * WIDTH)

    for tower, positions in (("vision_model", ACROSS**2), ("text_model", LENGTH)):
        add(f"{tower}.embeddings.position_embedding.weight", positions, WIDTH, spread=0.3)
        for at in (f"{tower}.encoder.layers.{number}" for number in range(DEPTH)):
            norm(f"{at}.layer_norm1")
            norm(f"{at}.layer_norm2")
            mlp(at)
            for part in ("q", "k", "v", "out"):
                linear(f"{at}.self_attn.{part}_proj.", WIDTH, WIDTH)
    linear("vision_model.embeddings.patch_embedding.", WIDTH, 3, PATCH, PATCH)
    norm("vision_model.post_layernorm")
    add("vision_model.head.probe", 1, 1, WIDTH)
    linear("vision_model.head.attention.in_proj_", 3 * WIDTH, WIDTH)
    linear("vision_model.head.attention.out_proj.", WIDTH, WIDTH)
    norm("vision_model.head.layernorm")
    mlp("vision_model.head")
    add("text_model.embeddings.token_embedding.weight", VOCABULARY, WIDTH)
    norm("text_model.final_layer_norm")
    linear("text_model.head.", WIDTH, WIDTH)
    save_file(tensors, folder / "model.safetensors")

    tokenizer = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(["this is a photo of a red kayak at dusk."]),
        model_writer=tokenizer,
        model_type="bpe",
        vocab_size=VOCABULARY,
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    (folder / "tokenizer.model").write_bytes(tokenizer.getvalue())


class Plain:
    """One tower as published: nothing folded, rotated, merged or quantised."""

    def __init__(self, tensors, tower):
        self.tensors = {
            name.removeprefix(f"{tower}."): t for name, t in tensors.items() if name.startswith(tower)
        }

    def image(self, picture):
        pixels = np.asarray(picture.resize((ACROSS * PATCH,) * 2, resample=2)) / 127.5 - 1
        grid = pixels.reshape(ACROSS, PATCH, ACROSS, PATCH, 3)
        patches = np.einsum("aybxc,ocyx->abo", grid, self.tensors["embeddings.patch_embedding.weight"])
        x = self.encode(patches.reshape(-1, WIDTH) + self.tensors["embeddings.patch_embedding.bias"])
        query = self.linear(self.tensors["head.probe"][0], "head.attention.in_proj_")[:, :WIDTH]
        _, key, value = np.hsplit(self.linear(self.norm(x, "post_layernorm"), "head.attention.in_proj_"), 3)
        x = self.linear(self.attend(query, key, value), "head.attention.out_proj.")
        row = (x + self.mlp(self.norm(x, "head.layernorm"), "head"))[0]
        return row / np.linalg.norm(row)

    def text(self, ids):
        x = self.encode(self.tensors["embeddings.token_embedding.weight"][ids])
        row = self.linear(self.norm(x, "final_layer_norm"), "head.")[-1]
        return row / np.linalg.norm(row)

    def encode(self, x):
        x = x + self.tensors["embeddings.position_embedding.weight"]
        for at in (f"encoder.layers.{number}" for number in range(DEPTH)):
            normed = self.norm(x, f"{at}.layer_norm1")
            mixed = self.attend(*(self.linear(normed, f"{at}.self_attn.{part}_proj.") for part in "qkv"))
            x = x + self.linear(mixed, f"{at}.self_attn.out_proj.")
            x = x + self.mlp(self.norm(x, f"{at}.layer_norm2"), at)
        return x

    def attend(self, *parts):
        heads = zip(*(np.hsplit(part, HEADS) for part in parts), strict=True)
        return np.hstack([softmax(query @ key.T / 8, axis=1) @ value for query, key, value in heads])

    def mlp(self, x, at):
        x = self.linear(x, f"{at}.mlp.fc1.")
        return self.linear(
            x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))), f"{at}.mlp.fc2."
        )

    def linear(self, x, prefix):
        return x @ self.tensors[f"{prefix}weight"].T + self.tensors[f"{prefix}bias"]

    def norm(self, x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-6)
        return x * self.tensors[f"{name}.weight"] + self.tensors[f"{name}.bias"]
