// Vite remarks on any chunk of over 500 kB. The package has no limit on its size, and every other warning fails the check.
export default { build: { chunkSizeWarningLimit: Infinity } };
