import '@fontsource-variable/inter';
import '@fontsource-variable/noto-sans-sc';
import './theme.css';
import './base.css';
import { mount } from 'svelte';
import App from './App.svelte';

mount(App, { target: document.body });
