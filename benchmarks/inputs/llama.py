"""A random model of the shape of a Llama."""

from pathlib import Path

# Llama 3.2 1B
SHAPE = {
    "hidden_size": 2048,
    "intermediate_size": 8192,
    "num_hidden_layers": 16,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128_256,
    "tie_word_embeddings": True,
}


def write_llama(folder: Path, words: list[str], shape: dict[str, int]) -> None:
    """In bfloat16 and two shards, with a tokenizer for the `words`."""
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaModel, PreTrainedTokenizerFast

    with torch.device("meta"):
        model = LlamaModel(LlamaConfig(**shape, bos_token_id=0)).bfloat16()
    # Each weight is another stretch of the same numbers, since drawing them all takes long.
    most = max(weight.numel() for weight in model.parameters())
    noise = torch.randn(2**22 + 1, generator=torch.Generator().manual_seed(0)).mul(0.02).bfloat16()
    noise = noise.repeat(most // len(noise) + 2)
    weights = {
        name: noise[number : number + weight.numel()].view(weight.shape) + (weight.ndim == 1)
        for number, (name, weight) in enumerate(model.named_parameters())
    }
    model.load_state_dict(weights, assign=True)
    model.save_pretrained(folder, max_shard_size="1500MB")
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(words, 2000, special_tokens=["<s>"], show_progress=False)
    pieces.save(str(file := folder / "tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_file=str(file), bos_token="<s>").save_pretrained(folder)
