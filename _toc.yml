format: jb-book
root: book/index
parts:
  - caption: Measures and tests
    numbered: 1
    chapters:
      - file: book/01-splitting
      - file: book/02-confusion
      - file: book/03-precision-recall
      - file: book/04-f-beta
      - file: book/05-roc
      - file: book/06-kappa
      - file: book/07-raters
      - file: book/08-cutoffs
      - file: book/09-difference
  - caption: Representatives and ensembles
    numbered: 1
    chapters:
      - file: book/10-representatives
      - file: book/11-classifying
      - file: book/12-erc1
      - file: book/13-erc2
      - file: book/14-erc3
      - file: book/15-reproduction
      - file: book/16-judging
  - caption: Beyond the paper
    numbered: 1
    chapters:
      - file: book/17-weights
      - file: book/18-forest
      - file: book/19-deferring
      - file: book/20-own-data
  - caption: Reference
    chapters:
      - file: book/reference/teaching
      - file: book/reference/audit
      - file: book/reference/intervals
      - file: book/reference/commands
      - file: book/reference/performance
      - file: book/reference/api
        sections:
          - file: book/reference/api-classifiers
          - file: book/reference/api-evaluation
          - file: book/reference/api-experiments
          - file: book/reference/api-display
      - file: book/reference/glossary
      - file: book/reference/bibliography
      - file: book/reference/data
      - file: book/reference/contributing
