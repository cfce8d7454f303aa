"""The tiny models. Between them they use every part that Linspector builds."""

WORDS = {"type": "single_id"}
LOWER = {"type": "single_id", "lowercase_tokens": True}
CHARACTERS = {"type": "characters", "min_padding_length": 4}
MARKED = {"start_tokens": ["@start@"], "end_tokens": ["@end@"]}
ELMO_FILES = {"options_file": "elmo_options.json", "weight_file": "elmo_weights.hdf5"}
PRETRAINED = {
    "embedding_dim": 6,
    "pretrained_file": "vectors.txt",
    "projection_dim": 4,
    "max_norm": 2,
}
DATA = {
    "sequence_tagging": "tagged.txt",
    "universal_dependencies": "trees.conllu",
    "text_classification_json": "classes.jsonl",
    "snli": "pairs.jsonl",
}


def rnn(kind, inputs, hidden, **settings):
    return {"type": kind, "input_size": inputs, "hidden_size": hidden, **settings}


def cnn(inputs, filters, windows, **settings):
    sizes = {"embedding_dim": inputs, "num_filters": filters, "ngram_filter_sizes": windows}
    return {"type": "cnn", **sizes, **settings}


def spelt(encoder, **table):
    table = table or {"vocab_namespace": "token_characters"}
    embedding = {"embedding_dim": 4, **table}
    return {"type": "character_encoding", "embedding": embedding, "encoder": encoder}


def feedforward(inputs, widths, activations):
    sizes = {"input_dim": inputs, "num_layers": len(widths), "hidden_dims": widths}
    return {**sizes, "activations": activations}


def model(kind, reader, inputs, tokenizer=None, **parts):
    """`inputs` gives each name's indexer and embedder."""
    indexers = {name: indexer for name, (indexer, _) in inputs.items()}
    embedders = {name: embedder for name, (_, embedder) in inputs.items()}
    tokenizing = {"tokenizer": tokenizer} if tokenizer else {}
    return {
        "dataset_reader": {"type": reader, "token_indexers": indexers, **tokenizing},
        "train_data_path": DATA[reader],
        "model": {"type": kind, "text_field_embedder": {"token_embedders": embedders}, **parts},
    }


def esim(inputs, tokenizer, encoder, width, **attention):
    return model(
        "esim",
        "snli",
        inputs,
        tokenizer,
        encoder=encoder,
        projection_feedforward=feedforward(4 * width, [5], "elu"),
        inference_encoder=rnn("lstm", 5, 2, bidirectional=True),
        output_feedforward=feedforward(16, [4], "tanh"),
        output_logit=feedforward(4, [3], "linear"),
        **attention,
    )


def transformer(kind, folder, indexer=None, **embedder):
    shared = {"type": kind, "model_name": folder, **(indexer or {})}
    return shared, {**shared, **embedder}


SPACES = {"type": "word", "word_splitter": {"type": "just_spaces"}}
BYTES = {"byte_encoding": "utf-8", "start_tokens": [259], "end_tokens": [260, 0, 0]}
HIGHWAY_CNN = {"type": "cnn-highway", "embedding_dim": 4, "filters": [[1, 2], [3, 3]]}
OLD = {
    "elmo_crf_tagger": model(
        "crf_tagger",
        "sequence_tagging",
        {
            "elmo": (
                {"type": "elmo_characters"},
                {"type": "elmo_token_embedder", **ELMO_FILES, "do_layer_norm": True},
            ),
            "tokens": (LOWER, {"type": "embedding", **PRETRAINED}),
        },
        encoder=rnn("alternating_lstm", 12, 4, num_layers=3),
        feedforward=feedforward(4, [5, 3], ["prelu", "tanh"]),
    ),
    "byte_parser": model(
        "biaffine_parser",
        "universal_dependencies",
        {
            "bytes": (
                {"type": "characters", "character_tokenizer": BYTES},
                spelt(
                    cnn(4, 3, [2, 5], output_dim=5, conv_layer_activation="tanh"),
                    num_embeddings=262,
                ),
            )
        },
        pos_tag_embedding={"embedding_dim": 2, "vocab_namespace": "pos"},
        encoder=rnn("stacked_bidirectional_lstm", 7, 3, num_layers=2, use_highway=False),
        arc_feedforward=feedforward(6, [4, 3], ["leaky_relu", "softsign"]),
        arc_representation_dim=3,
        tag_representation_dim=2,
    ),
    "gru_esim": esim(
        {
            "token_characters": (
                CHARACTERS,
                spelt(rnn("gru", 4, 3, num_layers=2, bidirectional=True)),
            ),
            "backward": (
                CHARACTERS,
                spelt(rnn("augmented_lstm", 4, 2, go_forward=False, use_highway=False)),
            ),
        },
        {**SPACES, **MARKED},
        rnn("augmented_lstm", 8, 4),
        4,
        similarity_function={"type": "dot_product", "scale_output": True},
    ),
    "cnn_simple_tagger": model(
        "simple_tagger",
        "sequence_tagging",
        {
            "token_characters": (CHARACTERS, spelt(cnn(4, 3, [2, 4]))),
            "highway": (CHARACTERS, spelt({**HIGHWAY_CNN, "num_highway": 1, "projection_dim": 3})),
        },
        encoder=rnn("rnn", 9, 3, num_layers=2, bidirectional=True, nonlinearity="relu"),
    ),
    "cnn_classifier": model(
        "basic_classifier",
        "text_classification_json",
        {"tokens": ({**WORDS, **MARKED}, {"type": "embedding", "embedding_dim": 4})},
        SPACES,
        seq2vec_encoder=cnn(4, 3, [2, 3]),
    ),
}
NEW = {
    "elmo_crf_tagger": model(
        "crf_tagger",
        "sequence_tagging",
        {
            "elmo": (
                {"type": "elmo_characters"},
                {"type": "elmo_token_embedder", **ELMO_FILES, "projection_dim": 5},
            ),
            "token_characters": (CHARACTERS, spelt(rnn("lstm", 4, 2, bidirectional=True))),
        },
        encoder=rnn("gru", 9, 3, num_layers=2, bidirectional=True),
        feedforward=feedforward(6, [4, 4, 3], ["gelu", "prelu", {"type": "elu", "alpha": 0.5}]),
    ),
    "mismatched_bert_parser": model(
        "biaffine_parser",
        "universal_dependencies",
        {
            "tokens": transformer(
                "pretrained_transformer_mismatched",
                "tiny-bert",
                {"max_length": 16},
                last_layer_only=False,
            )
        },
        encoder=rnn("stacked_bidirectional_lstm", 8, 3, num_layers=2),
        arc_representation_dim=3,
        tag_representation_dim=2,
    ),
    "mismatched_roberta_tagger": model(
        "simple_tagger",
        "sequence_tagging",
        {
            "roberta": transformer(
                "pretrained_transformer_mismatched", "tiny-roberta", sub_token_mode="first"
            ),
            "token_characters": (
                {**CHARACTERS, "character_tokenizer": {"lowercase_characters": True, **MARKED}},
                spelt(cnn(4, 2, [2, 4], conv_layer_activation="tanh")),
            ),
        },
        encoder={
            "type": "compose",
            "encoders": [
                rnn("alternating_lstm", 12, 4, num_layers=2, use_highway=False),
                {"type": "feedforward", "feedforward": feedforward(4, [3], "mish")},
            ],
        },
    ),
    "bert_classifier": model(
        "basic_classifier",
        "text_classification_json",
        {"tokens": transformer("pretrained_transformer", "tiny-bert")},
        {"type": "pretrained_transformer", "model_name": "tiny-bert"},
        seq2vec_encoder={"type": "bert_pooler", "pretrained_model": "tiny-bert"},
        feedforward=feedforward(8, [3], "swish"),
        namespace="tags",
    ),
    "lstm_esim": esim(
        {
            "alternating": (CHARACTERS, spelt(rnn("alternating_lstm", 4, 2, num_layers=2))),
            "bag": (CHARACTERS, spelt({"type": "boe", "embedding_dim": 4, "averaged": True})),
            "stacked": (CHARACTERS, spelt(rnn("stacked_bidirectional_lstm", 4, 2, num_layers=2))),
            "tokens": (LOWER, PRETRAINED),
        },
        {"type": "whitespace"},
        rnn("lstm", 14, 3, bidirectional=True),
        6,
        matrix_attention={"type": "cosine"},
    ),
    "cnn_classifier": model(
        "basic_classifier",
        "text_classification_json",
        {"tokens": ({**WORDS, "token_min_padding_length": 3}, {"embedding_dim": 4})},
        {"type": "whitespace"},
        seq2seq_encoder=rnn("lstm", 4, 4, bias=False, stateful=True),
        seq2vec_encoder=cnn(4, 3, [1, 3], output_dim=4),
    ),
}
# For the benchmark: a tagger of the size that people train.
FULL_SIZE = model(
    "crf_tagger",
    "sequence_tagging",
    {
        "tokens": (LOWER, {"embedding_dim": 50}),
        "token_characters": (
            CHARACTERS,
            spelt(cnn(16, 128, [3]), embedding_dim=16, vocab_namespace="token_characters"),
        ),
    },
    encoder=rnn("lstm", 178, 200, num_layers=2, bidirectional=True),
)
CONFIGS = {"0.8.3": OLD, "2.10.1": NEW}
WITH_EPOCHS = "elmo_crf_tagger"  # its first epoch's weights are kept too
