# Results as the two papers print them. A row follows `metrics`, and ends where the paper does.
# `counts` are users, items and interactions; `core` is the k of the k-core.

# Dervishaj, Ruotsalo, Maistro and Lioma, ECIR 2025: Tables 1, 4 and 5. The last two metrics are
# from Table 3, for ML-1M only: its cells for GoodReads repeat Table 4's values at 10.
- citation: Dervishaj et al. 2025 (Tables 3–5)
  split: random
  min_rating: 1
  metrics: [ndcg@10, capped_recall@10, mrr@10, coverage@10,
            disentanglement, completeness, lime_global, shap_global, ndcg@100, capped_recall@50]
  notes:
    toppop: >-
      the authors' code stores Top-Popular's scores in 8-bit integers and does not remove seen
      items, so the published values are too low
    factors: >-
      the factors are clustered anew, an item counts once toward a factor, and probes are chosen
      by log-loss where the authors chose by accuracy
    other_factors: >-
      the factors differ: they are not made from the paper's tags (for MovieLens, the tag
      genome), so the values are not comparable
    lime: >-
      the authors' LIME draws a tenth of the user count, at most 5,000, and its sampling noise
      lowers LIME-global; this study's lime_samples differs
    counts: The authors do not remove repeated pairs of user and item.
  datasets:
    amazon-cd:
      counts: [23024, 19444, 570747]
      core: 10
      lime_samples: 2302
      values:
        toppop: [0.0059, 0.0084, 0.0098, 0.0000]
        puresvd: [0.0288, 0.0386, 0.0462, 0.0326, 0.2637, 0.3067, 0.4586, 0.5945]
        multidae: [0.0806, 0.1032, 0.1216, 0.4761, 0.2255, 0.2568, 0.4285, 0.5207]
        multivae: [0.0853, 0.1085, 0.1295, 0.4664, 0.2144, 0.2473, 0.4246, 0.5377]
        betavae: [0.0570, 0.0762, 0.0864, 0.4067, 0.1301, 0.3054, 0.3379, 0.4284]
        macridvae: [0.1621, 0.1824, 0.2560, 0.6624, 0.2024, 0.2611, 0.4669, 0.6267]
    ml-1m:
      counts: [6040, 3706, 1000209]
      core: 1
      lime_samples: 604
      genome: true
      values:
        toppop: [0.0533, 0.0556, 0.1244, 0.0000]
        puresvd: [0.3889, 0.3669, 0.6201, 0.1792, 0.1565, 0.3586, 0.3035, 0.4390]
        multidae: [0.3806, 0.3632, 0.6142, 0.4420, 0.1777, 0.2605, 0.3351, 0.4784, 0.4366, 0.4500]
        multivae: [0.3853, 0.3656, 0.6213, 0.4611, 0.1859, 0.2894, 0.3168, 0.4694, 0.4360, 0.4456]
        betavae: [0.3553, 0.3381, 0.5822, 0.4032, 0.1305, 0.3251, 0.3013, 0.4109, 0.4070, 0.4164]
        macridvae: [0.3963, 0.3807, 0.6269, 0.4793, 0.1207, 0.2080, 0.3367, 0.4309, 0.4580, 0.4774]
    yelp:
      counts: [99011, 56441, 2762098]
      core: 10
      lime_samples: 5000
      values:
        toppop: [0.0029, 0.0042, 0.0051, 0.0002]
        puresvd: [0.0304, 0.0388, 0.0544, 0.0109, 0.2987, 0.2687, 0.5200, 0.6601]
        multidae: [0.0586, 0.0756, 0.1000, 0.2567, 0.1909, 0.1917, 0.4744, 0.5330]
        multivae: [0.0569, 0.0733, 0.0973, 0.2835, 0.2190, 0.2323, 0.4884, 0.5712]
        betavae: [0.0458, 0.0597, 0.0788, 0.2212, 0.1879, 0.2059, 0.4733, 0.5468]
        macridvae: [0.0650, 0.0833, 0.1102, 0.3387, 0.2208, 0.2366, 0.4473, 0.5571]
    goodreads-children:
      counts: [117293, 42119, 5067546]
      core: 10
      lime_samples: 5000
      values:
        toppop: [0.0349, 0.0452, 0.0654, 0.0000]
        puresvd: [0.2300, 0.2498, 0.3684, 0.0053, 0.1219, 0.2787, 0.4131, 0.4376]
        multidae: [0.3452, 0.3807, 0.4989, 0.2233, 0.1309, 0.1849, 0.4379, 0.4916]
        multivae: [0.3432, 0.3766, 0.4989, 0.2239, 0.1377, 0.1805, 0.4361, 0.4967]
        betavae: [0.2999, 0.3335, 0.4426, 0.3175, 0.1053, 0.2010, 0.4287, 0.4645]
        macridvae: [0.3764, 0.4082, 0.5406, 0.3078, 0.1593, 0.2527, 0.4782, 0.5611]

# Mai et al. 2020, "Attentive Autoencoders for Multifaceted Preference Learning in One-class
# Collaborative Filtering": Tables I–III and B.1, as fractions.
- citation: Mai et al. 2020 (Tables I–III)
  split: temporal
  min_rating: 4
  core: 1
  metrics: [r_precision@50, ndcg_full@50, mean_precision@5, mean_precision@10, mean_precision@20,
            precision@5, precision@10, precision@20, recall@5, recall@10, recall@20]
  notes:
    puresvd: &randomised the SVD is randomised, so its seed moves the last digits
    plrec: *randomised
    ama: the authors' code adds ReLUs and an attention floor; ours follows the paper's equations
    cdae: the authors' code freezes the user vectors and reweights the loss; ours does neither
    autorec: ours trains with Adam, and the authors' code with RMSProp
    acf: the authors' code ranks with the bare user vector; ours adds the attended history
    vaecf: the authors' code does not normalise the input, and puts a ReLU on the mean
    bpr: ours is implicit's, with log popularity added to undo its sampling of negatives
    temporal: The authors' split orders interactions with equal timestamps differently.
    given: The split is the study's own file, whose counts are the paper's.
  datasets:
    ml-1m:
      counts: [6038, 3533, 575281]
      values:
        toppop: [0.0736, 0.1225, 0.1168, 0.1099, 0.1031, 0.1085, 0.0999, 0.0934, 0.0237, 0.0434, 0.0841]
        autorec: [0.0945, 0.1674, 0.1254, 0.1202, 0.1131, 0.1194, 0.1115, 0.1029, 0.0377, 0.0690, 0.1215]
        acf: [0.0840, 0.1456, 0.1154, 0.1110, 0.1047, 0.1117, 0.1037, 0.0946, 0.0314, 0.0555, 0.0998]
        bpr: [0.0933, 0.1675, 0.1192, 0.1153, 0.1102, 0.1141, 0.1094, 0.1016, 0.0375, 0.0692, 0.1228]
        cdae: [0.0941, 0.1588, 0.1297, 0.1234, 0.1155, 0.1226, 0.1143, 0.1035, 0.0350, 0.0618, 0.1079]
        cml: [0.1000, 0.1767, 0.1356, 0.1299, 0.1229, 0.1297, 0.1221, 0.1114, 0.0400, 0.0718, 0.1265]
        plrec: [0.0991, 0.1790, 0.1310, 0.1250, 0.1181, 0.1248, 0.1170, 0.1071, 0.0424, 0.0775, 0.1358]
        puresvd: [0.0920, 0.1644, 0.1212, 0.1161, 0.1098, 0.1160, 0.1079, 0.0998, 0.0383, 0.0693, 0.1230]
        vaecf: [0.0892, 0.1634, 0.1066, 0.1045, 0.1006, 0.1054, 0.1008, 0.0942, 0.0376, 0.0688, 0.1207]
        ama: [0.1014, 0.1791, 0.1344, 0.1300, 0.1227, 0.1302, 0.1225, 0.1112, 0.0418, 0.0762, 0.1325]
    amazon-digital-music:
      counts: [16502, 11795, 136858]
      values:
        toppop: [0.0029, 0.0110, 0.0029, 0.0027, 0.0023, 0.0028, 0.0022, 0.0017, 0.0064, 0.0092, 0.0153]
        autorec: [0.0034, 0.0120, 0.0036, 0.0031, 0.0026, 0.0029, 0.0024, 0.0019, 0.0064, 0.0109, 0.0168]
        acf: [0.0299, 0.0715, 0.0239, 0.0191, 0.0148, 0.0174, 0.0127, 0.0092, 0.0525, 0.0726, 0.1014]
        bpr: [0.0304, 0.0694, 0.0245, 0.0192, 0.0147, 0.0171, 0.0123, 0.0089, 0.0523, 0.0711, 0.0988]
        cdae: [0.0032, 0.0117, 0.0033, 0.0030, 0.0025, 0.0032, 0.0024, 0.0018, 0.0070, 0.0109, 0.0165]
        cml: [0.0029, 0.0150, 0.0031, 0.0028, 0.0025, 0.0026, 0.0024, 0.0023, 0.0060, 0.0105, 0.0216]
        plrec: [0.0162, 0.0462, 0.0152, 0.0125, 0.0100, 0.0119, 0.0089, 0.0068, 0.0305, 0.0446, 0.0679]
        puresvd: [0.0161, 0.0406, 0.0147, 0.0117, 0.0090, 0.0107, 0.0078, 0.0056, 0.0284, 0.0404, 0.0571]
        vaecf: [0.0294, 0.0668, 0.0232, 0.0183, 0.0141, 0.0167, 0.0121, 0.0086, 0.0499, 0.0694, 0.0943]
        ama: [0.0308, 0.0690, 0.0259, 0.0205, 0.0157, 0.0185, 0.0133, 0.0094, 0.0506, 0.0704, 0.0960]
    amazon-video-games:
      counts: [54721, 17365, 378949]
      values:
        toppop: [0.0024, 0.0112, 0.0021, 0.0019, 0.0019, 0.0017, 0.0019, 0.0017, 0.0046, 0.0098, 0.0174]
        autorec: [0.0031, 0.0181, 0.0037, 0.0036, 0.0032, 0.0039, 0.0032, 0.0025, 0.0104, 0.0169, 0.0273]
        acf: [0.0119, 0.0491, 0.0106, 0.0095, 0.0083, 0.0093, 0.0080, 0.0065, 0.0290, 0.0483, 0.0759]
        bpr: [0.0148, 0.0541, 0.0127, 0.0111, 0.0094, 0.0107, 0.0088, 0.0071, 0.0323, 0.0513, 0.0819]
        cdae: [0.0035, 0.0162, 0.0036, 0.0032, 0.0028, 0.0033, 0.0025, 0.0023, 0.0085, 0.0132, 0.0248]
        cml: [0.0118, 0.0379, 0.0098, 0.0081, 0.0067, 0.0074, 0.0059, 0.0049, 0.0208, 0.0326, 0.0533]
        plrec: [0.0194, 0.0569, 0.0169, 0.0141, 0.0114, 0.0134, 0.0104, 0.0077, 0.0395, 0.0596, 0.0861]
        puresvd: [0.0132, 0.0408, 0.0116, 0.0098, 0.0079, 0.0093, 0.0072, 0.0054, 0.0281, 0.0423, 0.0609]
        vaecf: [0.0182, 0.0562, 0.0149, 0.0125, 0.0102, 0.0119, 0.0092, 0.0071, 0.0379, 0.0571, 0.0851]
        ama: [0.0216, 0.0662, 0.0183, 0.0154, 0.0125, 0.0146, 0.0113, 0.0088, 0.0448, 0.0676, 0.1018]
