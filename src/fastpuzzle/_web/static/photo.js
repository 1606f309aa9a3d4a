// A photo of the user's own, laid over the tiles. It stays in the browser.

let photo = null;

export const hasPhoto = () => photo !== null;

/** Takes a file, or null for no photo. Throws if the browser cannot show the file. */
export async function usePhoto(file) {
  const image = file && Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image?.decode();
  if (photo) URL.revokeObjectURL(photo.src);
  photo = image;
}

/** Gives each tile the part of the photo that lies at its place in `goal`. */
export function withPhoto(scene, goal = scene.goal) {
  if (!photo) return scene;
  const [cols, rows] = [scene.cols, goal.length / scene.cols];
  // In cells. The photo covers the board, and what sticks out is cut off on both sides.
  const width = Math.max(cols, (rows * photo.naturalWidth) / photo.naturalHeight);
  const height = (width * photo.naturalHeight) / photo.naturalWidth;
  const lengths = (...cells) => cells.map((each) => `calc(var(--cell) * ${each})`).join(" ");
  const looks = scene.looks.map((look, tile) => {
    const cell = goal.indexOf(tile);
    if (cell < 0) return look;
    const left = (cols - width) / 2 - (cell % cols);
    const top = (rows - height) / 2 - Math.floor(cell / cols);
    const part = `url("${photo.src}") ${lengths(left, top)} / ${lengths(width, height)} #888888`;
    return [look[0], look[1], part, "#ffffff"];
  });
  return { ...scene, looks };
}
