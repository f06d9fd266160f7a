// Debian images to build on: pulled where a registry answers, else made with mmdebstrap.
import $ from "dax";

const CACHE = $.path(import.meta.dirname!).join("../.tools/bases").resolve();
const PACKAGES = ["git", "busybox", "passwd"];

/** Pulls an image and says whether that worked. `PULL=0` asks no registry. */
export async function pull(image: string): Promise<boolean> {
  if (Deno.env.get("PULL") === "0") return false;
  return await $`docker pull --quiet ${image}`.timeout("3m").quiet().noThrow().code() === 0;
}

/** The name of an image of this Debian release, such as `bookworm`, that has git and busybox. */
export async function debianBase(suite: string): Promise<string> {
  const image = `byline-base:${suite}`;
  if (await $`docker image inspect ${image}`.quiet().noThrow().code() === 0) return image;
  if (await pull(`debian:${suite}-slim`)) {
    const install = `apt-get install --yes --no-install-recommends ${PACKAGES.join(" ")}`;
    await $`docker build --quiet --tag ${image} -`.quiet("stdout")
      .stdinText(`FROM debian:${suite}-slim\nRUN apt-get update && ${install}\n`);
  } else {
    const path = "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    await $`docker import --change ${path} ${await bootstrap(suite)} ${image}`.quiet("stdout");
  }
  return image;
}

/** A root file system as a tar file, kept between runs. */
async function bootstrap(suite: string): Promise<string> {
  const archive = CACHE.join(`${[suite, ...PACKAGES].join("-")}.tar`);
  if (archive.existsSync()) return `${archive}`;
  if (!await $.commandExists("mmdebstrap")) {
    throw new Error(
      `cannot get a Debian ${suite} image: none was pulled, and mmdebstrap is not installed\n` +
        "hint: run 'apt-get install mmdebstrap'",
    );
  }
  CACHE.ensureDirSync();
  const draft = CACHE.join(`${suite}.${Deno.pid}.tar`);
  const slim = ["doc", "man", "locale"].map((part) =>
    `--dpkgopt=path-exclude=/usr/share/${part}/*`
  );
  await $`mmdebstrap --quiet --variant=essential --include=${PACKAGES.join()} ${slim} ${suite} ${draft}`;
  return `${draft.renameSync(archive)}`;
}

if (import.meta.main) {
  for (const suite of Deno.args) await $`echo ${await debianBase(suite)}`;
}
