"""The models by name. This table imports nothing."""

MODELS = {
    "toppop": "recprism.models.toppop.TopPopular",
    "puresvd": "recprism.models.puresvd.PureSVD",
    "multidae": "recprism.models.multidae.MultiDAE",
    "multivae": "recprism.models.multivae.MultiVAE",
    "betavae": "recprism.models.betavae.BetaVAE",
    "macridvae": "recprism.models.macridvae.MacridVAE",
    "ama": "recprism.models.ama.AMA",
    "autorec": "recprism.models.autorec.AutoRec",
    "cdae": "recprism.models.cdae.CDAE",
    "vaecf": "recprism.models.vaecf.VAECF",
    "bpr": "recprism.models.bpr.BPR",
    "acf": "recprism.models.acf.ACF",
    "cml": "recprism.models.cml.CML",
    "plrec": "recprism.models.plrec.PLRec",
    "ease": "recprism.models.ease.EASE",
    "elsa": "recprism.models.elsa.ELSA",
    "ials": "recprism.models.ials.IALS",
    "itemknn": "recprism.models.itemknn.ItemKNN",
    "recvae": "recprism.models.recvae.RecVAE",
}
