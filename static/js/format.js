export const count = (number) => number.toLocaleString("en");

export function bytes(size) {
  const power = Math.min(3, Math.max(0, Math.floor(Math.log10(size) / 3)));
  return `${Number((size / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
}

export function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
