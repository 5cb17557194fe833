// What a file's name says that it holds.
export function isVideoName(path: string): boolean {
  return /\.(mp4|m4v|mov|mkv|webm|avi|wmv|mpe?g|mts|flv|ogv)$/i.test(path);
}

export function isAudioName(path: string): boolean {
  return /\.(wav|mp3|m4a|aac|flac|ogg|opus|aiff?|wma)$/i.test(path);
}

export function isMediaName(path: string): boolean {
  return isVideoName(path) || isAudioName(path);
}

export function isTextName(path: string): boolean {
  return /\.(csv|tsv|txt|jsonl?|vtt|srt|textgrid|eaf)(\.gz)?$/i.test(path);
}
