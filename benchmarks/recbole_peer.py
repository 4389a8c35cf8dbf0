"""Seconds per epoch in RecBole. Runs in RecBole's own environment, without RecPrism.

Arguments: a folder holding peer/peer.inter, and a JSON list of [model, settings].
"""

import json
import os
import sys
import time
from itertools import islice

import torch
from recbole.config import Config
from recbole.data import create_dataset, data_preparation
from recbole.utils import get_model

NAMES = {"multivae": "MultiVAE", "multidae": "MultiDAE", "macridvae": "MacridVAE"}


def translated(name, settings):
    if name == "macridvae":
        return {"kfac": settings["latent_dim"], "embedding_size": 100, "encoder_hidden_size": [100]}
    return {
        "mlp_hidden_size": [128 * 2**layer for layer in range(settings["hidden_layers"])][::-1],
        "latent_dimension": settings["latent_dim"] * (2 if name == "multivae" else 1),
    }


def configure(name, settings):
    options = {
        "data_path": ".",
        "use_gpu": False,
        "train_batch_size": settings["batch_size"],
        "train_neg_sample_args": None,
        "eval_args": {"split": {"RS": [1, 0, 0]}, "group_by": None, "order": "RO", "mode": "full"},
    }
    return Config(NAMES[name], "peer", config_dict=options | translated(name, settings))


def epoch_seconds(name, settings, dataset, loader):
    """RecBole's training step on up to 12 batches or 4 seconds, after one to warm up."""
    config = configure(name, settings)
    model = get_model(NAMES[name])(config, dataset)
    adam = torch.optim.Adam(model.parameters())
    batches = iter(type(loader)(config, dataset, None, shuffle=True))

    def step(batch):
        adam.zero_grad()
        model.calculate_loss(batch).backward()
        adam.step()
        return len(batch)

    step(next(batches))
    started, users = time.process_time(), 0
    for batch in islice(batches, 12):
        users += step(batch)
        if time.process_time() - started > 4:
            break
    return (time.process_time() - started) / users * (dataset.user_num - 1)


if __name__ == "__main__":
    folder, cases = sys.argv.pop(1), json.loads(sys.argv.pop(1))
    os.chdir(folder)
    torch.set_num_threads(1)
    first = configure(*cases[0])
    loader = data_preparation(first, create_dataset(first))[0]
    print(json.dumps([epoch_seconds(*case, loader._dataset, loader) for case in cases]))
