# A RecPrism study. It runs as it is, on generated data; only `datasets` and `models` are required.
# Results go to results/<name>. After a change, only the work that it affects runs again.

# name: shop                        # default: this file's name
seeds: [41, 53]                     # each gives a split, a search and a model

datasets:
  films: {source: demo}             # a known dataset; try ml-1m, which is downloaded
  # shop:                           # your own files, by path from the folder you run in
  #   interactions: data/ratings.csv  # user, item; optionally rating, timestamp, split
  #   tags: data/tags.csv           # item, tag; without it, no factor-based measures
  #   min_rating: 4
  #   min_user_interactions: 10
  #   min_item_interactions: 10
  #   split: random                 # or temporal, leave_one_out, global_time, held_out_users, given

# toppop puresvd multidae multivae betavae macridvae ama autorec cdae vaecf bpr acf cml plrec ease
# elsa ials itemknn recvae
models:
  toppop: {}
  puresvd: {}                       # every hyperparameter is tuned
  multivae:
    hidden_layers: 0                # a value fixes one
    batch_size: [128, 256]          # a list or a range is searched
    learning_rate: {low: 0.003, high: 0.03, log: true}
  # multivae-ica: {of: multivae, lens: ica, title: MultiVAE + ICA}  # new axes for the same fit
  # betavae: {sweep: {beta: [1, 2, 4, 8]}}  # runs for each value, and curves over them

tuning:
  trials: 10                        # raising it later continues the search
  max_epochs: 100

# metrics: [ndcg@10, capped_recall@50, disentanglement]  # default: the study's measures
# device: auto                      # auto, cpu or cuda
# threads: 1                        # of each training or probing job
