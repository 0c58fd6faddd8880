/** Puts a content for each path into the file system of an emscripten module. */
export function writeFiles({ FS }, files) {
  for (const [path, content] of Object.entries(files)) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")) || "/");
    FS.writeFile(path, content);
  }
}
