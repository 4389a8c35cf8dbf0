"""Each model's objective as its formula reads, in plain dense PyTorch.

The benchmarks time these, and the tests hold the models' losses and gradients against them.
Each takes the weights, the settings, a dense batch, its users, the step and a source of noise.
"""

import math

import torch
from torch.distributions import Normal
from torch.nn import functional


class Noise:
    """Fresh random numbers. The tests replay a model's own draws instead."""

    def __init__(self, device):
        self.device = device

    def uniform_on(self, batch, heads=()):
        return self.uniform(*heads, *batch.shape)

    def uniform(self, *shape):
        return torch.rand(shape, device=self.device)

    def normal(self, *shape):
        return torch.randn(shape, device=self.device)

    def random_items(self, n_items, *shape):
        return torch.randint(n_items, shape, device=self.device)


def squares(weights, *frozen):
    return sum(
        (w**2).sum() for name, w in weights.items() if "bias" not in name and name not in frozen
    )


def dropped(batch, settings, noise, heads=()):
    keep = settings.keep_probability
    return (noise.uniform_on(batch, heads) < keep) / keep


def encoder(w, s, x, noise):
    hidden = (functional.normalize(x) * dropped(x, s, noise)) @ w["input"] + w["input_bias"]
    for layer in range(s.hidden_layers):
        hidden = hidden.tanh() @ w[f"encoder{layer}"] + w[f"encoder{layer}_bias"]
    return hidden


def multinomial_decoder(w, s, x, hidden):
    for layer in range(s.hidden_layers):
        hidden = (hidden @ w[f"decoder{layer}"] + w[f"decoder{layer}_bias"]).tanh()
    logits = functional.linear(hidden, w["output"], w["output_bias"][:, 0])
    return -(logits.log_softmax(1) * x).sum(1).mean() + s.l2 * squares(w)


def multidae(w, s, x, users, epochs, step, noise):
    return multinomial_decoder(w, s, x, encoder(w, s, x, noise).tanh())


def multivae(w, s, x, users, epochs, step, noise):
    mean, log_variance = encoder(w, s, x, noise).chunk(2, 1)
    z = mean + noise.normal(*mean.shape) * (log_variance / 2).exp()
    kl = 0.5 * (mean**2 + log_variance.exp() - log_variance - 1).sum(1).mean()
    weight = min(s.beta, step / s.anneal_steps) if s.anneal_steps else s.beta
    return multinomial_decoder(w, s, x, z) + weight * kl


def macridvae(w, s, x, users, epochs, step, noise):
    items = functional.normalize(w["items"])
    logits = functional.normalize(w["prototypes"]) @ items.T / s.temperature
    concepts = (logits - (-noise.uniform(*logits.shape).log()).log()).softmax(0)
    masks = dropped(x, s, noise, [s.latent_dim])
    epsilon = noise.normal(s.latent_dim, len(x), s.concept_dim)
    mass, kl = 0, 0
    for k, concept in enumerate(concepts):
        hidden = (functional.normalize(x * concept) * masks[k]) @ w["input"] + w["input_bias"]
        mean, second = (hidden.tanh() @ w["encoder"] + w["encoder_bias"]).chunk(2, 1)
        z = functional.normalize(mean) + epsilon[k] * s.prior_std * (-second / 2).exp()
        mass = mass + concept * (functional.normalize(z) @ items.T / s.temperature).exp()
        kl = kl + 0.5 * (second + (-second).exp() - 1).sum(1).mean()
    error = -(mass.log().log_softmax(1) * x).sum(1).mean()
    return error + min(s.beta, epochs / 5) * kl + s.l2 * squares(w)


def ama_attention(w, s, x):
    """Equation 8: users × facets × items."""
    keys = w["embeddings"] @ w["key_map"]
    numerator = x[:, None] * (w["queries"] @ keys.T / math.sqrt(s.key_dim)).exp()
    return numerator / numerator.sum(2, keepdim=True).clamp(min=1e-30)


def ama(w, s, x, users, epochs, step, noise):
    attention = ama_attention(w, s, x * (noise.uniform_on(x) < s.keep_probability))
    facets = attention @ (w["embeddings"] @ w["value_map"].T) + w["facet_bias"][:, 0]
    predicted = (facets @ w["output"].T).amax(1)
    error = ((1 + s.alpha * x.log1p()) * (x - predicted) ** 2).mean()
    return x.shape[1] * (error + s.l2 * (w["output"] ** 2).mean() / 2)


def logistic_decoder(w, s, x, hidden):
    logits = functional.linear(
        (hidden + w["input_bias"]).relu(), w["output"], w["output_bias"][:, 0]
    )
    error = functional.binary_cross_entropy_with_logits(logits, x, reduction="sum") / len(x)
    return error + s.l2 * squares(w)


def autorec(w, s, x, users, epochs, step, noise):
    return logistic_decoder(w, s, x, x @ w["input"])


def cdae(w, s, x, users, epochs, step, noise):
    return logistic_decoder(w, s, x, (x * dropped(x, s, noise)) @ w["input"] + w["users"][users])


def acf(w, s, x, users, epochs, step, noise):
    own = w["users"][users]
    by_item = w["items"] @ w["from_item"] + w["embeddings"] @ w["from_embedding"]
    hidden = ((own @ w["from_user"])[:, None] + by_item + w["attention_bias"]).relu()
    numerator = x * (hidden @ w["attention"][0]).exp()
    attention = numerator / numerator.sum(1, keepdim=True).clamp(min=1e-30)
    scores = (own + attention @ w["embeddings"]) @ w["items"].T
    rows, liked = x.nonzero().T
    other = noise.random_items(x.shape[1], len(rows))
    pairs = -functional.logsigmoid(scores[rows, liked] - scores[rows, other])
    return (pairs * (1 - x[rows, other])).sum() / len(x) + s.l2 * squares(w, "embeddings")


def cml(w, s, x, pairs, epochs, step, noise):
    """Here `x` is the whole matrix and the batch is `pairs` of user and item."""
    users, liked = pairs
    others = noise.random_items(x.shape[1], len(users), s.negatives)
    points = w["users"][users]
    to_liked = ((points - w["items"][liked]) ** 2).sum(1)
    to_others = ((points[:, None] - w["items"][others]) ** 2).sum(2)
    excess = (to_liked[:, None] - to_others + s.margin) * (1 - x[users[:, None], others])
    rank = (excess > 0).float().mean(1) * x.shape[1]
    covariance = torch.cat([w["users"], w["items"]]).T.cov(correction=0)
    penalty = ((covariance - covariance.diag().diag()) ** 2).sum()
    return (excess.amax(1).relu() * (rank + 1).log()).sum() + s.covariance_weight * penalty


def elsa(w, s, x, users, epochs, step, noise):
    items = functional.normalize(w["items"])
    scores = x @ items @ items.T - x
    return ((functional.normalize(scores) - functional.normalize(x)) ** 2).sum(1).mean()


def recvae_encoder(w, x):
    def block(inputs, n):
        swish = inputs * inputs.sigmoid()
        centred = swish - swish.mean(1, keepdim=True)
        normalised = centred / ((centred**2).mean(1, keepdim=True) + 0.1).sqrt()
        return normalised * w[f"norm{n}"] + w[f"norm{n}_bias"]

    layers = [block(x @ w["input"] + w["input_bias"], 0)]
    for n in range(4):
        inputs = layers[-1] @ w[f"encoder{n}"] + w[f"encoder{n}_bias"]
        layers.append(block(inputs + sum(layers), n + 1))
    mean, log_variance = (layers[-1] @ w["encoder4"] + w["encoder4_bias"]).chunk(2, 1)
    return Normal(mean, (log_variance / 2).exp())


def recvae(w, s, x, users, epochs, step, noise):
    """At an epoch's first step, when the prior's encoder equals the one in training."""
    posterior = recvae_encoder(w, functional.normalize(x) * dropped(x, s, noise))
    z = posterior.mean + noise.normal(*posterior.mean.shape) * posterior.stddev
    with torch.no_grad():
        old = recvae_encoder(w, functional.normalize(x))
    mixture = [(0.15, Normal(0, 1)), (0.75, old), (0.1, Normal(0, math.exp(5)))]
    prior = sum(share * part.log_prob(z).exp() for share, part in mixture)
    kl = (posterior.log_prob(z) - prior.log()).sum(1)
    logits = functional.linear(z, w["output"], w["output_bias"][:, 0])
    return (s.gamma * x.sum(1) * kl - (logits.log_softmax(1) * x).sum(1)).mean()


OBJECTIVES = {
    "multidae": multidae,
    "multivae": multivae,
    "betavae": multivae,
    "vaecf": multivae,
    "macridvae": macridvae,
    "ama": ama,
    "autorec": autorec,
    "cdae": cdae,
    "acf": acf,
    "cml": cml,
    "elsa": elsa,
    "recvae": recvae,
}
