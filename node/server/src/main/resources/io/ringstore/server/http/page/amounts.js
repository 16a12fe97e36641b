// Numbers for people. JSON carries 64-bit integers as strings, which these take too.

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const count = (value) => whole.format(value);

export const rate = (value) => (value < 10 ? rough.format(value.toFixed(1)) : count(value));

export const percent = (share) => `${(share * 100).toFixed(1)}%`;

export function size(bytes) {
  const power = Math.max(0, Math.floor(Math.log2(bytes) / 10));
  const unit = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'][power];
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${unit}`;
}

export const latency = (seconds) =>
  seconds < 1 ? `${rough.format(seconds * 1e3)} ms` : `${rough.format(seconds)} s`;

export function age(seconds) {
  if (seconds < 120) return `${count(seconds)} s`;
  return seconds < 7200 ? `${count(seconds / 60)} min` : `${count(seconds / 3600)} h`;
}
