import './ui/index.css';
import './app/no-eval';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';

createRoot(document.getElementById('root') ?? document.body).render(<App />);
