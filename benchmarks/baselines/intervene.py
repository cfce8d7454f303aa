"""A sweep by a forward hook: one batched pass of the whole model for each layer and direction."""

import torch

BATCH_TOKENS = 512
SHORTEST = 0.7  # of a batch's longest input, so that little is padding


def sweep(model, blocks, head, questions, shifts, layers, *, whole_head):
    """Log-odds as layers × directions × questions, from the very inputs that Linspector runs.

    Without `whole_head`, the head is applied only at the positions that are read.
    """
    prompts = [(number, prompt) for number, question in enumerate(questions) for prompt in question]
    prompts.sort(key=lambda each: -len(each[1].ids))
    after = torch.zeros(len(layers), 2, len(questions))
    while prompts:
        longest = len(prompts[0][1].ids)
        alike = sum(len(prompt.ids) >= SHORTEST * longest for _, prompt in prompts)
        size = min(alike, max(1, BATCH_TOKENS // longest))
        (owners, batch), prompts = zip(*prompts[:size], strict=True), prompts[size:]
        run = _runner(model, head, batch, whole_head)
        run(blocks[0], torch.zeros(len(batch), 1))  # the choice before any shift
        for at, layer in enumerate(layers):
            for direction, shift in enumerate(shifts(layer, list(owners))):
                odds = run([*blocks, head][layer], torch.from_numpy(shift))
                after[at, direction].index_add_(0, torch.tensor(owners), odds)
    return after.numpy()


def _runner(model, head, batch, whole_head):
    pad = torch.nn.utils.rnn.pad_sequence
    ids = pad([torch.tensor(prompt.ids) for prompt in batch], batch_first=True)
    mask = pad([torch.ones(len(prompt.ids)) for prompt in batch], batch_first=True)
    is_cue = torch.zeros(ids.shape)
    for row, prompt in enumerate(batch):
        is_cue[row, prompt.cue] = 1
    read = [(row, *reading) for row, prompt in enumerate(batch) for reading in prompt.readings]
    rows, positions, pieces, signs = torch.tensor(read).T
    places, columns = (rows * ids.shape[1] + positions).unique(return_inverse=True)

    @torch.inference_mode()
    def run(module, shift):
        def add(module, arguments):
            return arguments[0] + is_cue[..., None] * shift[:, None], *arguments[1:]

        with module.register_forward_pre_hook(add):
            if whole_head:
                logits = model(ids, attention_mask=mask).logits.flatten(0, 1)[places]
            else:
                states = model.base_model(ids, attention_mask=mask).last_hidden_state
                if module is head:
                    (states,) = add(head, [states])
                logits = head.forward(states.flatten(0, 1)[places])
        chosen = logits.log_softmax(1)[columns, pieces]
        return torch.zeros(len(batch)).index_add_(0, rows, chosen * signs)

    return run
