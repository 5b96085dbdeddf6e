import { contextBridge, ipcRenderer } from 'electron';
import { IPC_CHANNEL, type Bridge } from '#shared/api/bridge';
import type { OwnerMessage } from '#shared/api/client';

const bridge: Bridge = {
  send: (message) => ipcRenderer.send(IPC_CHANNEL, message),
  receive: (listener) => void ipcRenderer.on(IPC_CHANNEL, (_event, message: OwnerMessage) => listener(message)),
};

contextBridge.exposeInMainWorld('belay', bridge);
