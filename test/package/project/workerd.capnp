using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [(
    name = "fits",
    worker = (
      compatibilityDate = "2025-01-01",
      modules = [
        (name = "worker.js", esModule = embed "bundled-worker.js"),
        (name = "kernels.wasm", wasm = embed "node_modules/fastlogit/dist/workerd/kernels.wasm"),
      ],
    ),
  )],
);
