# The jobs' environment under `--sdm conda`, at the versions of requirements.lock.
# RecPrism itself is taken from the installation that started the workflow.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - duckdb==2.0.1
      - filelock==4.7.0
      - hyperopt==0.3.0
      - implicit==0.7.3
      - jinja2==3.1.6
      - joblib==1.6.0
      - lightgbm==4.7.0
      - lime==0.2.0.1
      - matplotlib==3.11.2
      - numpy==2.6.0
      - pandas==3.1.2
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - requests==2.34.2
      - safetensors==0.8.0
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - shap==0.55.0
      - threadpoolctl==3.8.0
      - torch==2.16.0
      - tqdm==4.70.2
      - urllib3==2.8.1
      - xopen==2.1.0
