import { $ } from "./page.js";
import { FileSource } from "./player/file-source.js";
import { Player } from "./player/player.js";

await Player.open($(".player"), await FileSource.open($("#answers").textContent));
