# Settings of this vault. `format` is the layout of its files: leave it as it is.
format: 1

# owner: Ada Okafor         who "I" is
# model: qwen3:4b-instruct  the Ollama model, or none
# day_order: dmy            how to read 03/04/2026: dmy or mdy
# allow_remote_host: true   let OLLAMA_HOST name another machine
# embedder, reranker, reader: a BERT-family model on Hugging Face, or a folder
owner: Ada Okafor
